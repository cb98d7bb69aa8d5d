// Writes the TypeScript view of the C headers, and the linker's list of exports.
// Usage: node generate.js CLANG INCLUDE_FOLDER ABI_TS EXPORTS_FILE
import { writeFileSync } from "node:fs";
import { readHeaders } from "./headers.js";

const [clang, include, abiPath, exportsPath] = process.argv.slice(2);
const { enums, structs, functions } = readHeaders(clang, include);

const SCALARS = {
  float: { type: "number", codec: "f32" },
  double: { type: "number", codec: "f64" },
  int32_t: { type: "number", codec: "i32" },
  uint32_t: { type: "number", codec: "u32" },
  uint64_t: { type: "bigint", codec: "u64" },
};

/** One constant from the flags of each struct whose flags the headers do not name as its own. */
const BORROWED_FLAGS = { p2_joint_state_t: "P2_JOINT_BROKEN", p2_draw_t: "P2_DRAW_SHAPES" };

/** The structs whose ids may be null. */
const NULLABLE_IDS = /^p2_(event_t|character_state_t|query_filter_t|joint_def_t\.body_a)/;

/** The maths types are always written whole, from any object that has their fields. */
const MATHS = /^p2_(vec2|point|rot|mat22|transform|bounds)_t$/;

const camel = (name) => name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const valueName = (cType) => camel(cType.replace(/^p2_|_t$/g, ""));
const typeName = (cType) => valueName(cType).replace(/^./, (letter) => letter.toUpperCase());
const isId = (cType) => /^p2_\w+_id$/.test(cType);
const isStruct = (cType) => !isId(cType) && structs.some((struct) => struct.name === cType);
const enumWith = (name) => enums.find(({ constants }) => constants.some((constant) => constant.name === name));

/** An enum's constants, each with a `key`: P2_BODY_LOCK_X is lockX. */
function keyed({ constants }) {
  return constants.map((constant) => ({ ...constant, key: camel(constant.name.replace(/^P2_([^_]+_)?/, "")) }));
}

const keys = new Map(enums.flatMap(keyed).map(({ name, key }) => [name, key]));

/** A C comment as a doc comment, with names as JavaScript spells them. */
function doc(comment) {
  const text = comment
    .replace(/`[a-z_]+`/g, camel)
    .replace(/#(P2_\w+)/g, (_, name) => `\`${keys.get(name) ?? name}\``)
    .replace(/#(p2_\w+)/g, (_, name) => `\`${typeName(name)}\``);
  return `/** ${text} */`;
}

function choice(cType, enumeration) {
  const constants = keyed(enumeration);
  return `/**\n${constants.map(({ key, comment }) => ` * - \`${key}\`: ${doc(comment).slice(4, -3)}`).join("\n")}\n */
export type ${typeName(cType)} = ${constants.map(({ key }) => `"${key}"`).join(" | ")};
export const ${valueName(cType)} = choice<${typeName(cType)}>({ ${constants.map(({ key, value }) => `${key}: ${value}`).join(", ")} });`;
}

function constantTable(name, member) {
  const rows = keyed(enumWith(member)).map(({ key, value, comment }) => `  ${doc(comment)}\n  ${key}: ${value},`);
  return `export const ${name} = {\n${rows.join("\n")}\n} as const;`;
}

function flagMembers(struct, at) {
  const own = enums.find(({ comment }) => comment.startsWith(`Flags of a #${struct.name}.`));
  const flags = own ?? enumWith(BORROWED_FLAGS[struct.name]);
  if (!flags) throw new Error(`No enum is documented as "Flags of a #${struct.name}."`);
  return keyed(flags).map(({ key, value, comment }) => ({
    key,
    comment,
    type: "boolean",
    read: `readFlag(${at}, ${value})`,
    write: (source) => `writeFlag(${at}, ${value}, ${source})`,
  }));
}

/** The JavaScript properties that stand for one C field. Pointers and padding have none. */
function members(struct, field) {
  const at = `at + ${field.offset}`;
  if (field.name === "flags") return flagMembers(struct, at);
  if (/^struct_size$|filler$/.test(field.name) || field.type.endsWith("*")) return [];
  let { type, codec } = SCALARS[field.type] ?? { type: typeName(field.type), codec: valueName(field.type) };
  if (isId(field.type) && NULLABLE_IDS.test(`${struct.name}.${field.name}`)) {
    [type, codec] = [`${type} | null`, `${codec}OrNull`];
  }
  const write = (source) => `${codec}.write(${at}, ${source})`;
  return [{ key: camel(field.name), comment: field.comment, type, read: `${codec}.read(${at})`, write }];
}

function writer(struct, properties) {
  if (MATHS.test(struct.name)) {
    const statements = properties.map(({ key, write }) => `    ${write(`value.${key}`)};`);
    return `(at: number, value: ${typeName(struct.name)}) => {\n${statements.join("\n")}\n  }`;
  }
  const rows = properties.map(({ key, write }) => `    ${key}: (at, value) => ${write("value")},`);
  return `fieldWriter<${typeName(struct.name)}>("${typeName(struct.name)}", {\n${rows.join("\n")}\n  })`;
}

function record(struct) {
  const type = typeName(struct.name);
  const properties = struct.fields.flatMap((field) => members(struct, field));
  return `${doc(struct.comment)}
export interface ${type} {
${properties.map((property) => `  ${doc(property.comment)}\n  ${property.key}: ${property.type};`).join("\n")}
}
/** @internal */
export const ${valueName(struct.name)} = {
  size: ${struct.size},
  offsets: { ${struct.fields.map(({ name, offset }) => `${camel(name)}: ${offset}`).join(", ")} },
  read: (at: number): ${type} => ({
${properties.map(({ key, read }) => `    ${key}: ${read},`).join("\n")}
  }),
  write: ${writer(struct, properties)},
};`;
}

function id({ name, comment }) {
  return `${doc(comment)}
export type ${typeName(name)} = bigint & { readonly kind: "${typeName(name)}" };
export const ${valueName(name)} = id<${typeName(name)}>();
export const ${valueName(name)}OrNull = orNull(${valueName(name)});`;
}

function wasmType(cType) {
  if (isId(cType)) return typeName(cType);
  return cType === "uint64_t" ? "bigint" : "number";
}

/** WebAssembly's C ABI passes a struct of several fields by address, and returns one through a first argument. */
function signature({ name, result, parameters }) {
  const list = parameters.map((p) => `${camel(p.name)}: ${p.type === "_Bool" ? "boolean" : wasmType(p.type)}`);
  if (isStruct(result)) return `  ${name}(${["result: number", ...list].join(", ")}): void;`;
  return `  ${name}(${list.join(", ")}): ${wasmType(result)};`;
}

const choices = enums.flatMap((enumeration) => {
  const cType = enumeration.comment.match(/^Values of #(\w+)\./)?.[1];
  return cType ? [choice(cType, enumeration)] : [];
});

const parts = [
  "// Generated from include/p2d by tools/generate.js.",
  'import { choice, f32, f64, fieldWriter, i32, id, orNull, readFlag, u32, u64, writeFlag } from "./codec.js";',
  ...choices,
  `/** The colours of debug drawing, as 0xRRGGBB. */\n${constantTable("colors", "P2_COLOR_STATIC")}`,
  constantTable("writeFields", "P2_WRITE_POSE"),
  ...structs.map((struct) => (isId(struct.name) ? id(struct) : record(struct))),
  `/** @internal */\nexport interface Functions {\n${functions.map(signature).join("\n")}\n}`,
];
writeFileSync(abiPath, parts.join("\n\n") + "\n");
writeFileSync(exportsPath, functions.map(({ name }) => `--export=${name}\n`).join(""));
