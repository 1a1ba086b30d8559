// This browser's settings, and a reminder of the controls.
import type { JSX } from "preact";
import { Detail } from "protocol";
import { changeSettings, effectsLevel, settings } from "../game/storage";
import { EFFECTS_LEVELS, type EffectsLevel } from "../scene/scene";
import { capitalised, Dialog, useRoom } from "./parts";

const DETAILS: [Detail, string][] = [
  [Detail.DETAIL_AUTO, "Automatic"],
  [Detail.DETAIL_1, "Every particle"],
  [Detail.DETAIL_2, "High"],
  [Detail.DETAIL_4, "Medium"],
  [Detail.DETAIL_8, "Least data"],
];

const PLAY_CONTROLS = [
  ["Steer", "Mouse, arrows, WASD, a finger or the left stick"],
  ["Throw a power", "1 to 5; click or Space for the same again"],
  ["Chat", "Enter, then Tab for allies"],
  ["Flow field", "F"],
  ["Pause (host)", "P"],
];
const PLAYBACK_CONTROLS = [
  ["Pause", "Space"],
  ["Skip", "← and →"],
  ["Step a frame", ", and ."],
  ["Speed", "[ and ]"],
];
const VIEW_CONTROLS = [
  ["Zoom", "Wheel, pinch, + and −; 0 fits the map"],
  ["Pan", "Drag with the right button or two fingers"],
  ["Projector view", "V"],
  ["Room", "Esc"],
];

function Switch(props: { label: string; on: boolean; set: (on: boolean) => void }): JSX.Element {
  return (
    <label class="rule">
      {props.label}
      <input type="checkbox" checked={props.on} onChange={() => props.set(!props.on)} />
    </label>
  );
}

export function SettingsDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { game } = useRoom();
  const controls = [...(game.isPlayback ? PLAYBACK_CONTROLS : PLAY_CONTROLS), ...VIEW_CONTROLS];
  return (
    <Dialog title="Settings" class="narrow" onClose={onClose}>
      <div class="rules">
        <Switch label="Sound" on={!settings.muted} set={(on) => changeSettings({ muted: !on })} />
        <Switch
          label="Names at the cursors"
          on={settings.labels}
          set={(labels) => changeSettings({ labels })}
        />
        <Switch
          label="Turn wide maps on a tall screen"
          on={settings.turns}
          set={(turns) => changeSettings({ turns })}
        />
        <label class="rule">
          Effects
          <select
            value={effectsLevel()}
            onChange={(event) =>
              changeSettings({ effects: event.currentTarget.value as EffectsLevel })
            }
          >
            {EFFECTS_LEVELS.map((level) => (
              <option key={level} value={level}>
                {capitalised(level)}
              </option>
            ))}
          </select>
        </label>
        <label class="rule" hidden={!!game.playback}>
          Detail
          <select
            value={settings.detail}
            onChange={(event) =>
              changeSettings({ detail: Number(event.currentTarget.value) as Detail })
            }
          >
            {DETAILS.map(([detail, words]) => (
              <option key={detail} value={detail}>
                {words}
              </option>
            ))}
          </select>
        </label>
      </div>
      <h3>Controls</h3>
      <dl class="controls">
        {controls.map(([action, how]) => (
          <>
            <dt>{action}</dt>
            <dd>{how}</dd>
          </>
        ))}
      </dl>
    </Dialog>
  );
}
