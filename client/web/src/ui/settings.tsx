// This browser's settings, and a reminder of the controls.
import type { JSX } from "preact";
import { Detail } from "protocol";
import { changeSettings, effectsLevel, type Settings, settings } from "../game/storage";
import { EFFECTS_LEVELS } from "../scene/scene";
import { Choice } from "./fields";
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
  ["Use a power", "1 to 9; click or Space for the same again"],
  ["Follow your army", "C or a press on the right stick, on a large map"],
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
  ["Pan", "Drag with the right button or two fingers, or use the minimap"],
  ["Projector view", "V"],
  ["Room", "Esc"],
];

function Switch(props: { label: string; on: boolean; change: Partial<Settings> }): JSX.Element {
  return (
    <label class="row rule">
      {props.label}
      <input type="checkbox" checked={props.on} onChange={() => changeSettings(props.change)} />
    </label>
  );
}

export function SettingsDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { game } = useRoom();
  const { muted, labels, turns, colourBlind } = settings;
  const controls = [...(game.isPlayback ? PLAYBACK_CONTROLS : PLAY_CONTROLS), ...VIEW_CONTROLS];
  return (
    <Dialog title="Settings" class="narrow" onClose={onClose}>
      <div>
        <Switch label="Sound" on={!muted} change={{ muted: !muted }} />
        <Switch label="Names on the map" on={labels} change={{ labels: !labels }} />
        <Switch
          label="Colour-blind safe colours on every map"
          on={colourBlind}
          change={{ colourBlind: !colourBlind }}
        />
        <Switch label="Turn wide maps on a tall screen" on={turns} change={{ turns: !turns }} />
        <label class="row rule">
          Effects
          <Choice
            label="Effects"
            class=""
            value={effectsLevel()}
            options={EFFECTS_LEVELS.map((level) => [level, capitalised(level)])}
            onChoose={(effects) => changeSettings({ effects })}
          />
        </label>
        <label class="row rule" hidden={!!game.playback}>
          Detail
          <Choice
            label="Detail"
            class=""
            value={settings.detail}
            options={DETAILS}
            onChoose={(detail) => changeSettings({ detail })}
          />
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
