// The armies' sizes over time. It stretches to fill its box.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Result, Timeline } from "protocol";
import { useRoom } from "./parts";

const SIDE = 1000;

/** The largest that any army has been, which is the top of the graph. */
export const peakOf = ({ teams }: Result | Timeline): number =>
  Math.max(1, ...teams.flatMap(({ history, army }) => [...history, army]));

export function Graph({ course }: { course: Result | Timeline }): JSX.Element {
  const { game } = useRoom();
  return useMemo(() => {
    const { teams, ticks, history_step } = course;
    const peak = peakOf(course);
    const point = (tick: number, army: number): string =>
      `${Math.round(SIDE * Math.min(1, tick / (ticks || 1)))},${Math.round(SIDE * (1 - army / peak))}`;
    return (
      <svg
        class="graph"
        viewBox={`0 0 ${SIDE} ${SIDE}`}
        preserveAspectRatio="none"
        role="img"
        aria-label="The armies over time"
      >
        {teams.map(({ history, army }, team) => {
          const samples = history.map((size, i) => point(i * history_step, size));
          const line = [...samples, point(ticks, army)].join(" ");
          return <polyline key={team} points={line} stroke={game.scene.teamColour(team)} />;
        })}
      </svg>
    );
  }, [course]);
}
