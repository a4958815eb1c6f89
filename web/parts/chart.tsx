import { useEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { DAY } from "../../src/model/time.js";
import { roughDollars } from "../format.js";

/** These hold on both a light and a dark ground, so the canvas need not know the theme. */
export const COLORS = ["#5b6ff0", "#17b3a3", "#f0a32f", "#e2689b", "#9a6fe0", "#8b95a7"];
const AXIS = { stroke: "#7d879a", font: "12px Inter, Roboto, Helvetica, Arial, sans-serif", ticks: { show: false } };
const HEIGHT = 250;

export interface Series {
  name: string;
  values: number[];
}

function spellPeriod(time: number, period: number, isShort = false): string {
  const day = { month: "short", day: "numeric" } as const;
  const hour = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  const parts = period === DAY ? day : isShort ? hour : { ...day, ...hour };
  return new Date(time * 1000).toLocaleString("en-US", { ...parts, timeZone: "UTC" });
}

function optionsOf(layers: number, period: number, onPoint: (index: number | undefined) => void): uPlot.Options {
  const paths = uPlot.paths.bars?.({ size: [0.74, 56] });
  return {
    width: 0,
    height: HEIGHT,
    padding: [10, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: {
      x: { time: false, range: (_, first, last) => [first - period / 2, last + period / 2] },
      y: { range: (_, __, highest) => [0, 1.05 * highest || 1] },
    },
    axes: [
      {
        ...AXIS,
        size: 30,
        space: 64,
        grid: { show: false },
        incrs: [1, 2, 3, 4, 6, 7, 14, 28, 56].map((periods) => periods * period),
        values: (_, times) => times.map((time) => spellPeriod(time, period, true)),
      },
      {
        ...AXIS,
        size: 54,
        space: 44,
        grid: { stroke: "#7d879a26", width: 1 },
        values: (_, usd) => usd.map(roughDollars),
      },
    ],
    series: [
      {},
      ...COLORS.slice(0, layers)
        .reverse()
        .map((fill) => ({ fill, width: 0, paths, points: { show: false } })),
    ],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
  };
}

/** Running sums, the tallest first, so that each is painted over the one before. */
function stacked(series: Series[]): number[][] {
  const sums: number[][] = [];
  for (const { values } of series) sums.unshift(values.map((value, i) => value + (sums[0]?.[i] ?? 0)));
  return sums;
}

/** Stacked bars of dollars. The legend reads out the period under the pointer or the arrow keys, or else the totals. */
export function Chart({ times, period, series }: { times: number[]; period: number; series: Series[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const [index, setIndex] = useState<number>();

  useEffect(() => {
    const element = frame.current as HTMLDivElement;
    const options = { ...optionsOf(series.length, period, setIndex), width: element.clientWidth };
    const drawn = (plot.current = new uPlot(options, [times, ...stacked(series)], element));
    const sizes = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: HEIGHT }));
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      drawn.destroy();
    };
  }, [series.length, period]);
  useEffect(() => plot.current?.setData([times, ...stacked(series)]), [times, series]);

  function step({ key }: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const time = by && times[index === undefined ? times.length - 1 : index + by];
    if (time) plot.current?.setCursor({ left: plot.current.valToPos(time, "x"), top: 0 });
  }

  const time = times[index ?? -1];
  const figureOf = ({ values }: Series) => values[index ?? -1] ?? values.reduce((sum, value) => sum + value, 0);
  return (
    <figure>
      <figcaption class="legend">
        {series.map((one, i) => (
          <span>
            <i style={{ background: COLORS[i] }} />
            {one.name} <b>{roughDollars(figureOf(one))}</b>
          </span>
        ))}
        <span class="quiet">{time ? `${spellPeriod(time, period)} UTC` : "Whole range"}</span>
      </figcaption>
      <div
        ref={frame}
        class="chart"
        tabIndex={0}
        role="img"
        aria-label="Chart. The arrow keys step through it."
        onKeyDown={step}
      />
    </figure>
  );
}
