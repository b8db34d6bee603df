import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Method, Params } from "../protocol";
import { type Answer, LiveQuery, type Topic } from "../sidecar/live-query";
import { useCrosswire } from "./mount";

/** The sidecar's answer, kept current while the component shows. Nothing is asked while `params` is null. */
export function useQuery<M extends Method>(method: M, params: Params<M> | null, topics: readonly Topic[]): Answer<M> {
  const { sidecar } = useCrosswire();
  const query = useMemo(
    () => params && new LiveQuery(sidecar, method, params, topics),
    [sidecar, method, JSON.stringify(params)],
  );
  useLayoutEffect(() => query?.follow(), [query]);
  return query?.answer.value ?? {};
}
