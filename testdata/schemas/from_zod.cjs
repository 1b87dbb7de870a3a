// Writes zod.json: schemas as Zod 3, Zod 4 and the OpenAI client write them, with valid values.
const fs = require("node:fs");
const path = require("node:path");
const { zodResponseFormat } = require("openai/helpers/zod");
const { z: z3 } = require("zod/v3");
const { z: z4 } = require("zod/v4");
const { zodToJsonSchema } = require("zod-to-json-schema");

// Each is a type, a value of it, and whether strict mode can express it.
function examples(z) {
  const tree = z.object({ label: z.string(), children: z.array(z.lazy(() => tree)) });
  const place = z.object({ city: z.string().min(1).max(40).describe("A name") });
  return {
    Trip: [
      z.object({
        from: place,
        to: place.nullable(),
        mode: z.enum(["rail", "road"]),
        seats: z.number().int().positive(),
        price: z.number().nonnegative().multipleOf(0.01),
        legs: z.array(z.number().int()).min(1).max(3),
      }),
      { from: { city: "Århus" }, to: null, mode: "rail", seats: 2, price: 0.25, legs: [-7, 0] },
      true,
    ],
    Formats: [
      z.object({
        id: z.string().uuid(),
        email: z.string().email(),
        site: z.string().url(),
        day: z.string().date(),
        moment: z.string().datetime(),
        code: z.string().regex(/^[A-Z]{3}-\d+$/),
        file: z.string().endsWith(".txt"),
      }),
      {
        id: "f47ac10b-58cc-4372-a567-0e02b2c3d479",
        email: "a.b+c@example.org",
        site: "https://example.org/a?b=c#d",
        day: "2024-02-29",
        moment: "1999-12-31T23:59:59.5Z",
        code: "ABC-12",
        file: "a/ü.txt",
      },
      true,
    ],
    Unions: [
      z.object({
        result: z.discriminatedUnion("ok", [
          z.object({ ok: z.literal(true), data: z.array(z.string()) }),
          z.object({ ok: z.literal(false), error: z.string() }),
        ]),
        either: z.union([z.string(), z.number(), z.null()]),
        tree,
      }),
      {
        result: { ok: false, error: "no" },
        either: 1e21,
        tree: { label: "a", children: [{ label: "b", children: [] }] },
      },
      true,
    ],
    Loose: [
      z.object({
        note: z.string().optional(),
        size: z.number().default(1),
        pair: z.tuple([z.string(), z.boolean()]),
        scores: z.record(z.string(), z.number()),
        sides: z.record(z.enum(["left", "right"]), z.boolean()),
        both: z.intersection(place, z.object({ zip: z.string().length(4) })),
        rest: z.object({ a: z.any() }).passthrough(),
        key: z.string().nanoid().startsWith("V1"),
        lasts: z.string().duration(),
        data: z.string().base64(),
      }),
      {
        size: 2,
        pair: ["a", true],
        scores: { x: 1 },
        sides: { left: true, right: false },
        both: { city: "Oslo", zip: "0150" },
        rest: { a: [1], b: {} },
        key: "V1StGXR8_Z5jdHi6B-myT",
        lasts: "P1DT2H",
        data: "YQ==",
      },
      false,
    ],
  };
}

const lines = [];
for (const [version, z, convert] of [[3, z3, zodToJsonSchema], [4, z4, z4.toJSONSchema]]) {
  for (const [name, [type, value, strict]] of Object.entries(examples(z))) {
    type.parse(value);
    const add = (suffix, schema) =>
      lines.push(`"Zod ${version} ${name}${suffix}": ${JSON.stringify({ schema, value })}`);
    add("", convert(type));
    if (strict) {
      add(", strict", zodResponseFormat(type, name).json_schema.schema);
    }
  }
}
fs.writeFileSync(path.join(__dirname, "zod.json"), `{\n${lines.join(",\n")}\n}\n`);
