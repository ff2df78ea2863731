import { randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type * as Transformers from "@huggingface/transformers";
import { bertConfigSchema, bertToOnnx } from "./bert-to-onnx.js";

export interface LocalModelOptions {
  /** A model on the Hugging Face Hub, or the folder of one. */
  model?: string;
  /** Which of its ONNX files to use, such as `q8` or `fp32`. */
  dtype?: "fp32" | "fp16" | "q8" | "int8" | "uint8" | "q4";
  /** Where downloads are kept. Default: the cache of `@huggingface/transformers`. */
  cacheDir?: string;
  /** Default: one for each core. */
  threads?: number;
}

type Chosen = LocalModelOptions & { model: string };
type Library = typeof Transformers;

export interface CrossEncoder {
  tokenizer: Transformers.PreTrainedTokenizer;
  classifier: Transformers.PreTrainedModel;
}

async function importLibrary(): Promise<Library> {
  try {
    return await import("@huggingface/transformers");
  } catch (cause) {
    throw new Error(`Local models need \`npm install @huggingface/transformers\`: ${String(cause)}`, {
      cause,
    });
  }
}

function loadOptions({ dtype, cacheDir, threads }: Chosen): Transformers.PretrainedModelOptions {
  return { dtype, cache_dir: cacheDir, session_options: threads ? { intraOpNumThreads: threads } : {} };
}

export async function loadExtractor(options: Chosen): Promise<Transformers.FeatureExtractionPipeline> {
  const { pipeline } = await importLibrary();
  return pipeline("feature-extraction", options.model, loadOptions(options));
}

/** Puts a converted model in the library's cache, where a downloaded ONNX file would be. */
async function convertIntoCache({ env, AutoConfig }: Library, options: Chosen): Promise<void> {
  const { model, cacheDir = env.cacheDir } = options;
  const config = bertConfigSchema.safeParse(
    await AutoConfig.from_pretrained(model, loadOptions(options)),
  ).data;
  if (!config || !cacheDir)
    throw new Error(`${model} has no onnx/model.onnx, and only BERT can be converted.`);

  const folder = env.remotePathTemplate.replace("{model}", model).replace("{revision}", "main");
  const address = `${env.remoteHost.replace(/\/$/, "")}/${folder}model.safetensors`;
  const response: Response = await env.fetch(address);
  if (!response.ok) throw new Error(`${model} has no ONNX file, and ${address} gave ${response.status}.`);

  const file = join(cacheDir, model, "onnx", "model.onnx");
  const unfinished = `${file}.${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(unfinished, bertToOnnx(config, Buffer.from(await response.arrayBuffer())));
  await rename(unfinished, file);
}

/** Most cross-encoders, and some mirrors of the others, come with safetensors weights alone. */
export async function loadCrossEncoder(options: Chosen): Promise<CrossEncoder> {
  const library = await importLibrary();
  const tokenizer = await library.AutoTokenizer.from_pretrained(options.model, loadOptions(options));
  const load = (): Promise<Transformers.PreTrainedModel> =>
    library.AutoModelForSequenceClassification.from_pretrained(options.model, loadOptions(options));
  try {
    return { tokenizer, classifier: await load() };
  } catch (error) {
    const convertible = library.env.allowRemoteModels && options.dtype === "fp32";
    if (!(error instanceof library.ModelFileNotFoundError && convertible)) throw error;
    await convertIntoCache(library, options);
    return { tokenizer, classifier: await load() };
  }
}
