// Uploads some files, then asks a question. The client is generated from the protos as this starts.
//
//   npm ci && node ask.js HOST:PORT ENTITY RELATION [FILE...]
//
// KGFUSION_TOKEN is the server's token. KGFUSION_TLS_CA turns TLS on.

import { createHash } from "node:crypto";
import { createReadStream, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const contract = protoLoader.loadSync(["kgfusion/v1/query.proto", "kgfusion/v1/sources.proto"], {
  includeDirs: [resolve(import.meta.dirname, "../../proto")],
  defaults: true,
  enums: String,
  longs: String,
});
const { QueryService, SourceService } = grpc.loadPackageDefinition(contract).kgfusion.v1;

function connect(Service, address) {
  const { KGFUSION_TLS_CA: ca, KGFUSION_TOKEN: token } = process.env;
  if (token && !ca && !/^(localhost|127\.0\.0\.1|\[::1\]):\d+$/.test(address)) {
    throw new Error("The token would travel unencrypted. Set KGFUSION_TLS_CA.");
  }
  const credentials = ca ? grpc.credentials.createSsl(readFileSync(ca)) : grpc.credentials.createInsecure();
  const metadata = new grpc.Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);
  return [new Service(address, credentials, { "grpc.enable_http_proxy": 0 }), metadata];
}

// Each file is a header, its bytes, and a commit with their hash.
async function* uploadOf(paths) {
  for (const path of paths) {
    yield { header: { filename: basename(path), origin: resolve(path) } };
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) {
      hash.update(chunk);
      yield { chunk };
    }
    yield { commit: { sha256: hash.digest() } };
  }
}

async function add(address, paths) {
  const [sources, metadata] = connect(SourceService, address);
  const call = sources.addFiles(metadata);
  try {
    await pipeline(uploadOf(paths), call, async (responses) => {
      for await (const { added, refused } of responses) {
        if (added) console.error(`added ${added.name}`);
        if (refused) throw new Error(`${refused.reason}: ${refused.message}`);
      }
    });
  } finally {
    call.cancel();
  }
}

async function ask(address, entity, relation) {
  const [query, metadata] = connect(QueryService, address);
  const { status, answers } = await promisify(query.ask.bind(query))({ entity, relation }, metadata);
  console.log(status);
  for (const { value, veracity, evidence } of answers) {
    console.log([value, veracity.toFixed(2), evidence.map((claim) => claim.source).join(", ")].join("\t"));
  }
}

const [address, entity, relation, ...paths] = process.argv.slice(2);
try {
  if (relation === undefined) throw new Error("Usage: node ask.js HOST:PORT ENTITY RELATION [FILE...]");
  if (paths.length) await add(address, paths);
  await ask(address, entity, relation);
} catch (error) {
  const [reason] = error.metadata?.get("kgfusion-error-reason") ?? [];
  console.error(reason ? `${reason}: ${error.details}` : error.message);
  process.exitCode = 1;
}
