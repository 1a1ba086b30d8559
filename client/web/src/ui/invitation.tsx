// The QR code that leads into a room.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { encode } from "uqr";
import { useRoom } from "./parts";
import { isLocal, linkTo } from "./route";

const QUIET_ZONE = 3; // modules

function QrCode({ link }: { link: string }): JSX.Element {
  return useMemo(() => {
    const { size, data } = encode(link, { border: QUIET_ZONE });
    const modules = data.flatMap((row, y) =>
      row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
    );
    return (
      <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={`QR code of ${link}`}>
        <path d={modules.join("")} />
      </svg>
    );
  }, [link]);
}

/** A code for an address that works only on this machine would lead a phone nowhere. */
export function Invitation(): JSX.Element | null {
  const { game } = useRoom();
  const { room } = game;
  if (!room?.arena || room.replay) return null;
  if (isLocal)
    return (
      <p class="invitation faint">
        For a QR code, open this page by the address that <code>serve --public</code> prints.
      </p>
    );
  const link = linkTo({ arena: room.name });
  // The first page's Play leads into main.
  const typed = link.replace(/^https?:\/\//, "").replace(/\/?#arena=main$/, "");
  return (
    <figure class="invitation">
      <QrCode link={link} />
      <figcaption>
        <b>Scan to play</b>
        <small>{typed}</small>
      </figcaption>
    </figure>
  );
}
