// A rating, with how a match moved it.
import type { JSX } from "preact";

export function RatingMove({ before, after }: { before: number; after: number }): JSX.Element {
  const change = after - before;
  return (
    <span class="rating" title="The rating after this match">
      {after}{" "}
      <small class={change < 0 ? "fault" : "gain"}>
        {change < 0 ? "−" : "+"}
        {Math.abs(change)}
      </small>
    </span>
  );
}
