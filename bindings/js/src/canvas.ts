import type { Point, Transform, Vec2 } from "./abi.js";
import type { Painter } from "./callbacks.js";

/** What a canvas shows. */
export interface Camera {
  /** The point of the world in the middle of the canvas. */
  center: Point;
  /** Canvas pixels in one unit of the world. */
  scale: number;
}

const FILL_OPACITY = 0.35;

/** A 0xRRGGBB colour for CSS. */
export function cssColor(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}

/** Paints `world.draw` on a canvas, with y up. Lines are `lineWidth` pixels wide. */
export class CanvasPainter implements Painter {
  constructor(
    private readonly context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
    public camera: Camera,
    public lineWidth = 1.5,
  ) {}

  /** The pixel that shows a point. This is done in doubles, since a canvas's own transform blurs far worlds. */
  toPixel(point: Point): Vec2 {
    const { center, scale } = this.camera;
    const { width, height } = this.context.canvas;
    return { x: width / 2 + (point.x - center.x) * scale, y: height / 2 - (point.y - center.y) * scale };
  }

  /** The point that a pixel shows. */
  toWorld(pixel: Vec2): Point {
    const { center, scale } = this.camera;
    const { width, height } = this.context.canvas;
    return { x: center.x + (pixel.x - width / 2) / scale, y: center.y - (pixel.y - height / 2) / scale };
  }

  piece({ position, rotation: { c, s } }: Transform, points: Vec2[], radius: number, color: number): void {
    const place = ({ x, y }: Vec2) => this.toPixel({ x: position.x + c * x - s * y, y: position.y + s * x + c * y });
    const corners = points.map(place);
    this.begin(color);
    if (points.length === 1) {
      // The spoke shows the circle turning.
      const turn = Math.atan2(-s, c);
      this.context.moveTo(corners[0].x, corners[0].y);
      this.context.arc(corners[0].x, corners[0].y, radius * this.camera.scale, turn, turn + 2 * Math.PI);
    } else {
      this.trace(corners, radius * this.camera.scale);
    }
    this.context.globalAlpha = FILL_OPACITY;
    this.context.fill();
    this.context.globalAlpha = 1;
    this.context.stroke();
  }

  line(from: Point, to: Point, color: number): void {
    this.begin(color);
    this.trace([this.toPixel(from), this.toPixel(to)], 0);
    this.context.stroke();
  }

  point(point: Point, color: number): void {
    const { x, y } = this.toPixel(point);
    this.begin(color);
    this.context.arc(x, y, 1.3 * this.lineWidth, 0, 2 * Math.PI);
    this.context.fill();
  }

  private begin(color: number): void {
    this.context.fillStyle = this.context.strokeStyle = cssColor(color);
    this.context.lineWidth = this.lineWidth;
    this.context.lineJoin = "round";
    this.context.beginPath();
  }

  /** Goes round the corners, with an arc at each from one side's outward normal to the next. */
  private trace(corners: Vec2[], radius: number): void {
    const outward = (from: Vec2, to: Vec2) => Math.atan2(to.x - from.x, from.y - to.y);
    corners.forEach((corner, i) => {
      if (radius === 0) return this.context.lineTo(corner.x, corner.y);
      const [previous, next] = [corners.at(i - 1)!, corners[(i + 1) % corners.length]];
      this.context.arc(corner.x, corner.y, radius, outward(previous, corner), outward(corner, next), true);
    });
    this.context.closePath();
  }
}
