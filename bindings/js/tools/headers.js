// Asks Clang what the public headers declare, and how WebAssembly lays it out.
import { execFileSync } from "node:child_process";

function parse(clang, include, extraSource = "") {
  const flags = ["--target=wasm32-wasi", "-I", include, "-fsyntax-only", "-Xclang", "-ast-dump=json", "-x", "c", "-"];
  const input = `#include <p2d/p2d.h>\n${extraSource}`;
  return JSON.parse(execFileSync(clang, flags, { input, maxBuffer: 1 << 28 })).inner;
}

const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const textOf = (node) => node.text ?? (node.inner ?? []).map(textOf).join("");
const commentOf = (node) => children(node, "FullComment").map(textOf).join("").trim();
const isOurs = (node) => /^p2_/i.test(node.name ?? "");
const variableOf = (node) => ({ name: node.name, type: node.type.qualType, comment: commentOf(node) });

function constantsOf(enumeration) {
  return children(enumeration, "EnumConstantDecl").map((constant) => {
    let expression = constant.inner[0];
    while (expression.kind !== "ConstantExpr") expression = expression.inner[0];
    return { name: constant.name, value: Number(expression.value), comment: commentOf(constant) };
  });
}

/** Adds sizes and offsets, by having the compiler evaluate them as the constants of an enum. */
function measure(structs, evaluate) {
  const expressions = structs.flatMap(({ name, fields }) => [
    `sizeof(${name})`,
    ...fields.map((field) => `offsetof(${name}, ${field.name})`),
  ]);
  const source = `enum { ${expressions.map((expression, i) => `m${i} = ${expression}`).join(", ")} };`;
  const values = constantsOf(evaluate(source).at(-1)).map((constant) => constant.value);
  for (const struct of structs) {
    struct.size = values.shift();
    for (const field of struct.fields) field.offset = values.shift();
  }
  return structs;
}

/** The enums, structs and exported functions of p2d.h. */
export function readHeaders(clang, include) {
  const unit = { inner: parse(clang, include) };
  const enums = children(unit, "EnumDecl")
    .map((node) => ({ comment: commentOf(node), constants: constantsOf(node) }))
    .filter(({ constants }) => isOurs(constants[0]));
  const structs = children(unit, "RecordDecl")
    .filter((node) => isOurs(node) && node.completeDefinition)
    .map((node) => ({
      name: node.name,
      comment: commentOf(node),
      fields: children(node, "FieldDecl").map(variableOf),
    }));
  const functions = children(unit, "FunctionDecl")
    .filter((node) => isOurs(node) && node.storageClass === "extern")
    .map((node) => ({
      name: node.name,
      result: node.type.qualType.split("(")[0].trim(),
      parameters: children(node, "ParmVarDecl").map(variableOf),
    }));
  return { enums, functions, structs: measure(structs, (source) => parse(clang, include, source)) };
}
