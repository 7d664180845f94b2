import type * as Onnx from "onnxruntime-node";
import { BERT_INPUTS } from "../recipe";

export type Runtime = Pick<typeof Onnx, "InferenceSession" | "Tensor">;

export function openSession(runtime: Runtime, path: string, threads: number): Promise<Onnx.InferenceSession> {
  return runtime.InferenceSession.create(path, {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // Idle threads would spin, on cores that the search needs next.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
}

/** Takes the tensors in the order of `BERT_INPUTS`. Not every graph has all of them. */
export function inputsOf(session: Onnx.InferenceSession, tensors: Onnx.Tensor[]): Record<string, Onnx.Tensor> {
  return Object.fromEntries(BERT_INPUTS.flatMap((name, at) => (session.inputNames.includes(name) ? [[name, tensors[at]]] : [])));
}
