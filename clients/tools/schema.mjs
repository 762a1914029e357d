// JSON Schema 2020-12, as msgspec writes it, to TypeScript declarations.
import { compile } from "json-schema-to-typescript";

const SHAPE_KEYWORDS = ["type", "enum", "const", "anyOf", "oneOf", "allOf", "properties", "$ref"];
const PLACEHOLDER = "DeclaredType";

const hasShape = (schema) => SHAPE_KEYWORDS.some((keyword) => keyword in schema);
const identifier = (key) => key.replace(/\W/g, "_");

function typeAt(reference) {
  const [file] = reference.split("#");
  const name = identifier(reference.split("/").pop());
  return file ? `import("./${file.replace(/json$/, "js")}").${name}` : name;
}

/**
 * The same schema in the older dialect that the compiler reads. Titles go, because it would name
 * types after them, and a reference becomes a bare name, because it would number its copies.
 */
function simplify(schema) {
  if (typeof schema === "boolean") return schema;
  const { $ref, prefixItems, minItems, maxItems, ...kept } = schema;
  for (const keyword of ["title", "$id", "$defs", "default", "propertyNames"]) delete kept[keyword];
  for (const keyword of Object.keys(kept)) if (keyword.startsWith("x-")) delete kept[keyword];
  if ($ref) return { description: kept.description, tsType: typeAt($ref) };
  if (!hasShape(schema)) return { description: kept.description, tsType: "unknown" };

  for (const keyword of ["anyOf", "oneOf", "allOf"]) {
    if (kept[keyword]) kept[keyword] = kept[keyword].map(simplify);
  }
  for (const keyword of ["items", "additionalProperties"]) {
    if (kept[keyword]) kept[keyword] = simplify(kept[keyword]);
  }
  if (kept.properties) {
    const fields = Object.entries(kept.properties).map(([name, field]) => [name, simplify(field)]);
    return { additionalProperties: false, ...kept, properties: Object.fromEntries(fields) };
  }
  // Length limits make a tuple type only for a real tuple; a bounded list stays an array.
  return prefixItems ? { ...kept, items: prefixItems.map(simplify), minItems, maxItems } : kept;
}

/** One exported type for each key of `$defs`, and `Root` if the document has a shape of its own. */
export async function declarations(schema) {
  const definitions = { ...(hasShape(schema) && { Root: schema }), ...schema.$defs };
  const parts = [];
  for (const [key, definition] of Object.entries(definitions)) {
    // The compiler respells the names it is given, so the real one goes in afterwards.
    const options = { bannerComment: "", format: false };
    const source = await compile(simplify(definition), PLACEHOLDER, options);
    parts.push(source.replace(PLACEHOLDER, identifier(key)));
  }
  return parts.join("\n");
}
