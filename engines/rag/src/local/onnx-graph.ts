import Pbf from "pbf";

// The numbers in this file are the field and enum numbers of onnx.proto.
const IR_VERSION = 8;
const OPSETS = { "": 17, "com.microsoft": 1 };
export const ELEMENT = { float: 1, int32: 6, int64: 7 };

type Write = (message: Pbf) => void;
type Attribute = { int: number } | { float: number };

function nest(parent: Pbf, field: number, write: Write): void {
  parent.writeMessage(field, (_: null, message: Pbf) => write(message), null);
}

function writeAttribute(message: Pbf, name: string, value: Attribute): void {
  message.writeStringField(1, name);
  if ("int" in value) message.writeVarintField(3, value.int);
  else message.writeFloatField(2, value.float);
  message.writeVarintField(20, "int" in value ? 2 : 1);
}

/** Declares a matrix whose sizes are known only at run time. */
function writeMatrix(message: Pbf, name: string, element: number, axes: string[]): void {
  const writeShape: Write = (shape) => {
    for (const axis of axes) nest(shape, 1, (dimension) => dimension.writeStringField(2, axis));
  };
  const writeTensorType: Write = (tensor) => {
    tensor.writeVarintField(1, element);
    nest(tensor, 2, writeShape);
  };
  message.writeStringField(1, name);
  nest(message, 2, (type) => nest(type, 1, writeTensorType));
}

/** Builds an ONNX model. Each method answers with the name of the value that it added. */
export class OnnxGraph {
  private readonly parts: [field: number, write: Write][] = [];

  input(name: string): string {
    this.parts.push([11, (message) => writeMatrix(message, name, ELEMENT.int64, ["batch", "tokens"])]);
    return name;
  }

  constant(name: string, element: number, shape: readonly number[], data: Uint8Array): string {
    this.parts.push([
      5,
      (message) => {
        for (const size of shape) message.writeVarintField(1, size);
        message.writeVarintField(2, element);
        message.writeStringField(8, name);
        message.writeBytesField(9, data);
      },
    ]);
    return name;
  }

  /** `operator` is a standard one, or `domain:name`. */
  node(
    operator: string,
    inputs: string[],
    attributes: Record<string, Attribute> = {},
    output = `value${this.parts.length}`,
  ): string {
    const [type = "", domain = ""] = operator.split(":").reverse();
    this.parts.push([
      1,
      (message) => {
        for (const input of inputs) message.writeStringField(1, input);
        message.writeStringField(2, output);
        message.writeStringField(4, type);
        message.writeStringField(7, domain);
        for (const [name, value] of Object.entries(attributes))
          nest(message, 5, (attribute) => writeAttribute(attribute, name, value));
      },
    ]);
    return output;
  }

  finish(output: string): Uint8Array {
    const model = new Pbf();
    model.writeVarintField(1, IR_VERSION);
    for (const [domain, version] of Object.entries(OPSETS)) {
      nest(model, 8, (opset) => {
        opset.writeStringField(1, domain);
        opset.writeVarintField(2, version);
      });
    }
    nest(model, 7, (graph) => {
      graph.writeStringField(2, "model");
      for (const [field, write] of this.parts) nest(graph, field, write);
      nest(graph, 12, (message) => writeMatrix(message, output, ELEMENT.float, ["batch", "labels"]));
    });
    return model.finish();
  }
}
