// Writes the protocol's readers, writers and types:  generate PROTO_FILE OUTPUT_STEM
// The build bundles this first, so that it runs on a Node older than pbf's own command asks for.
import { writeFileSync } from "fs";
import { compileRaw } from "pbf/compile";
import { resolve } from "pbf/resolve";

const [source, stem] = process.argv.slice(2) as [string, string];
const compile = (dts: boolean): string =>
  compileRaw(resolve(source) as Parameters<typeof compileRaw>[0], { dts });
writeFileSync(`${stem}.js`, compile(false));
writeFileSync(`${stem}.d.ts`, compile(true));
