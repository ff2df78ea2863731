import { z } from "zod";
import { ELEMENT, OnnxGraph } from "./onnx-graph.js";

export const bertConfigSchema = z.object({
  model_type: z.literal("bert"),
  hidden_act: z.literal("gelu"),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  layer_norm_eps: z.number(),
});

const tensorSchema = z.object({
  dtype: z.literal("F32"),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

const HEADER_LENGTH_BYTES = 8;

/** Turns the safetensors weights of a BERT sequence classifier into an ONNX model. */
export function bertToOnnx(config: z.output<typeof bertConfigSchema>, safetensors: Buffer): Uint8Array {
  const dataStart = HEADER_LENGTH_BYTES + Number(safetensors.readBigUInt64LE());
  const header = JSON.parse(safetensors.toString("utf8", HEADER_LENGTH_BYTES, dataStart));
  const graph = new OnnxGraph();

  const weight = (name: string): string => {
    const tensor = tensorSchema.safeParse(header[name]).data;
    if (!tensor) throw new Error(`model.safetensors has no 32-bit tensor named ${name}.`);
    const [from, to] = tensor.data_offsets;
    const data = safetensors.subarray(dataStart + from, dataStart + to);
    return graph.constant(name, ELEMENT.float, tensor.shape, data);
  };
  const integer = (value: bigint): string =>
    graph.constant(`integer${value}`, ELEMENT.int64, [], new Uint8Array(BigInt64Array.of(value).buffer));
  const add = (left: string, right: string): string => graph.node("Add", [left, right]);
  const dense = (name: string, input: string): string =>
    add(
      graph.node("MatMul", [input, graph.node("Transpose", [weight(`${name}.weight`)])]),
      weight(`${name}.bias`),
    );
  const normalize = (name: string, input: string): string =>
    graph.node(
      "LayerNormalization",
      [input, weight(`${name}.LayerNorm.weight`), weight(`${name}.LayerNorm.bias`)],
      {
        epsilon: { float: config.layer_norm_eps },
      },
    );
  const residual = (name: string, input: string, skipped: string): string =>
    normalize(name, add(dense(`${name}.dense`, input), skipped));
  const lookUp = (table: string, ids: string): string =>
    graph.node("Gather", [weight(`bert.embeddings.${table}_embeddings.weight`), ids]);

  const mask = graph.input("attention_mask");
  const keyMask = graph.node("Cast", [mask], { to: { int: ELEMENT.int32 } });
  const positions = graph.node("CumSum", [mask, integer(1n)], { exclusive: { int: 1 } });
  const tokens = add(
    lookUp("word", graph.input("input_ids")),
    lookUp("token_type", graph.input("token_type_ids")),
  );
  let hidden = normalize("bert.embeddings", add(tokens, lookUp("position", positions)));

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `bert.encoder.layer.${index}`;
    const projections = ["query", "key", "value"].map((part) =>
      dense(`${layer}.attention.self.${part}`, hidden),
    );
    const attention = graph.node("com.microsoft:MultiHeadAttention", [...projections, "", keyMask], {
      num_heads: { int: config.num_attention_heads },
    });
    const attended = residual(`${layer}.attention.output`, attention, hidden);
    const widened = graph.node("com.microsoft:Gelu", [dense(`${layer}.intermediate.dense`, attended)]);
    hidden = residual(`${layer}.output`, widened, attended);
  }

  const firstToken = graph.node("Gather", [hidden, integer(0n)], { axis: { int: 1 } });
  const pooled = graph.node("Tanh", [dense("bert.pooler.dense", firstToken)]);
  return graph.finish(graph.node("Identity", [dense("classifier", pooled)], {}, "logits"));
}
