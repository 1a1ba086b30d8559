// One page at a time of a list from the API.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { askApi, type Paged } from "../game/api";

interface Pages<T> {
  page?: T;
  error?: string;
  /** To the page before and the page after, where there are any. */
  buttons: JSX.Element;
}

export function usePages<T extends Paged>(
  path: string,
  query: Record<string, string>,
  [backLabel, onLabel]: [string, string],
): Pages<T> {
  const [visited, setVisited] = useState<string[]>([]);
  const [shown, setShown] = useState<{ page?: T; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    const place = Object.fromEntries(new URLSearchParams(visited[visited.length - 1]));
    askApi<T>(path, new URLSearchParams({ ...query, ...place })).then(
      (page) => wanted && setShown({ page }),
      (error: unknown) => wanted && setShown({ ...shown, error: (error as Error).message }),
    );
    return () => (wanted = false);
  }, [visited]);

  const next = shown.page?.next;
  const turnOn = (to: string): void => setVisited([...visited.filter((at) => at !== to), to]);
  const buttons = (
    <>
      {visited.length > 0 && (
        <button onClick={() => setVisited(visited.slice(0, -1))}>{backLabel}</button>
      )}
      {next && <button onClick={() => turnOn(next)}>{onLabel}</button>}
    </>
  );
  return { ...shown, buttons };
}
