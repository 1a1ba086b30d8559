// One player's rating over time, and their past matches.
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { PastResult, Player } from "../game/api";
import { usePages } from "./pages";
import { clockText, Thumbnail } from "./parts";
import { RatingMove } from "./rating";
import { linkTo } from "./route";

const SIDE = 1000;
const MAX_NAMED_OTHERS = 3;

const dayOf = (time: string): string =>
  new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

export function Profile({ name }: { name: string }): JSX.Element {
  const { page, error, buttons } = usePages<Player>("players/", { name }, ["Newer", "Older"]);
  const shownName = page?.name ?? name;
  useEffect(() => void (document.title = `${shownName} · Spate`), [shownName]);
  return (
    <main class="stack home profile flood">
      <section class="card">
        <header>
          <h2>
            <bdi>{shownName}</bdi>
          </h2>
          <a class="button" href={linkTo({})}>
            First page
          </a>
        </header>
        {error && <p role="alert">{error}</p>}
        {page && <Summary player={page} />}
      </section>
      {!!page?.results.length && (
        <section class="card">
          <header>
            <h2>Matches</h2>
            {buttons}
          </header>
          <ul class="list" aria-label="Matches">
            {page.results.map((result) => (
              <MatchRow key={result.id} result={result} name={page.name} />
            ))}
          </ul>
        </section>
      )}
    </main>
  );
}

function Summary({ player }: { player: Player }): JSX.Element {
  const { rating, rank, matches, wins, created, history } = player;
  if (rating === null)
    return <p class="faint">Here since {dayOf(created)}, with no quick match yet.</p>;
  const figures = { Rating: rating, Rank: rank, "Rated matches": matches, Won: wins };
  return (
    <>
      <dl class="figures">
        {Object.entries(figures).map(([label, value]) => (
          <div key={label}>
            <dt class="faint">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {history.length > 1 && <Plot history={history} />}
    </>
  );
}

/** The matches are spaced evenly, since they come in bursts. */
function Plot({ history }: Pick<Player, "history">): JSX.Element {
  const ratings = history.map(({ rating }) => rating);
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const points = ratings.map(
    (rating, i) =>
      `${(SIDE * i) / (ratings.length - 1)},${(SIDE * (high - rating)) / (high - low || 1)}`,
  );
  return (
    <figure class="plot">
      <div class="scale">
        <small>{high}</small>
        <small>{low}</small>
      </div>
      <svg
        viewBox={`0 0 ${SIDE} ${SIDE}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`The rating after each of the last ${ratings.length} rated matches`}
      >
        <polyline points={points.join(" ")} />
      </svg>
      <figcaption>
        {[history[0], history[history.length - 1]].map(
          (end) => end && <small>{dayOf(end.time)}</small>,
        )}
      </figcaption>
    </figure>
  );
}

function MatchRow({ result, name }: { result: PastResult; name: string }): JSX.Element {
  const { names, recording, ending } = result;
  const own = result.players.find((player) => player.name === name);
  const others = names.filter((_, team) => team !== own?.team);
  const undecided = ending === "abort" ? "Stopped" : ending === "tie" && own?.won && "Tied";
  const outcome = own?.left ? "Left" : undecided || (own?.won ? "Won" : "Lost");
  const facts = [dayOf(result.time), result.map, clockText(result.ticks / result.tick_rate)];
  return (
    <li>
      <Thumbnail map={result.map} />
      <div class="words">
        <b>
          {outcome}{" "}
          <span class="faint">
            against{" "}
            {others.length > MAX_NAMED_OTHERS
              ? `${others.length} others`
              : others.map((other, i) => [i > 0 && ", ", <bdi key={i}>{other}</bdi>])}
          </span>
        </b>
        <small>{facts.join(" · ")}</small>
      </div>
      {own && own.rating_before !== null && own.rating_after !== null && (
        <RatingMove before={own.rating_before} after={own.rating_after} />
      )}
      {recording && (
        <a class="button" href={linkTo({ recording })}>
          Watch
        </a>
      )}
    </li>
  );
}
