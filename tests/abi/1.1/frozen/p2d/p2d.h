/** @file
 * All of libp2d. Units are metres, kilograms, seconds and radians, and y points up. */
#ifndef P2D_P2D_H
#define P2D_P2D_H

#include <p2d/base.h>
#include <p2d/body.h>
#include <p2d/character.h>
#include <p2d/clip.h>
#include <p2d/debug.h>
#include <p2d/event.h>
#include <p2d/field.h>
#include <p2d/geometry.h>
#include <p2d/joint.h>
#include <p2d/loop.h>
#include <p2d/math.h>
#include <p2d/query.h>
#include <p2d/shape.h>
#include <p2d/snapshot.h>
#include <p2d/world.h>

#endif
