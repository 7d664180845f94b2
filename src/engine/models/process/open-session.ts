import type * as Onnx from "onnxruntime-node";

export type Runtime = Pick<typeof Onnx, "InferenceSession" | "Tensor">;

export function openSession(runtime: Runtime, path: string, threads: number): Promise<Onnx.InferenceSession> {
  return runtime.InferenceSession.create(path, {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // Idle threads would spin, on cores that the search needs next.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
}
