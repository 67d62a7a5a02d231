import clsx from "clsx";
import { type ReactNode, useState } from "react";

export interface Series {
  name: string;
  /** A class that sets the text colour. */
  colour: string;
  shape: "bars" | "line" | "dashes";
  /** One for each of the chart's times. */
  values: (number | undefined)[];
}

interface ChartProps {
  title: string;
  /** The figure that sums it up. */
  headline: string;
  note?: string;
  times: string[];
  series: Series[];
  format(value: number): string;
  onPick?(index: number): void;
}

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [320, 140, 48, 8, 120];

/** The lowest round number that is at least `value`, and whose half is whole. */
function ceiling(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= Math.max(2, value)) ?? 10);
}

/** A small chart over time. Its numbers are also a table, for those who cannot see it. */
export function Chart({ title, headline, note, times, series, format, onPick }: ChartProps): ReactNode {
  const [pointed, setPointed] = useState<number>();
  const most = ceiling(Math.max(...series.flatMap(({ values }) => values.map((value) => value ?? 0))));
  const slot = (WIDTH - LEFT) / times.length;
  const x = (index: number): number => LEFT + (index + 0.5) * slot;
  const y = (value: number): number => BOTTOM - (value / most) * (BOTTOM - TOP);
  const show = (value: number | undefined): string => (value === undefined ? "–" : format(value));
  const indexAt = ({ clientX, currentTarget }: { clientX: number; currentTarget: Element }): number | undefined => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const index = Math.floor((((clientX - left) / width) * WIDTH - LEFT) / slot);
    return index >= 0 && index < times.length ? index : undefined;
  };

  function draw({ shape, values }: Series): ReactNode {
    const path = (part: (value: number, index: number) => string): string =>
      values.map((value, i) => (value === undefined ? "" : part(value, i))).join("");
    if (shape === "bars") {
      const bars = path((value, i) => (value ? `M${x(i)} ${BOTTOM}V${Math.min(y(value), BOTTOM - 1.5)}` : ""));
      return <path d={bars} strokeWidth={slot * 0.7} />;
    }
    const line = path((value, i) => `${values[i - 1] === undefined ? "M" : "L"}${x(i)} ${y(value)}`);
    return (
      <>
        <path d={line} strokeWidth={1.5} strokeDasharray={shape === "dashes" ? "3 2" : undefined} />
        <path d={path((value, i) => `M${x(i)} ${y(value)}h0`)} strokeWidth={4} strokeLinecap="round" />
      </>
    );
  }

  return (
    <figure aria-label={title} className="relative rounded-xl border bg-surface p-4 shadow-card">
      <figcaption>
        <h2 className="font-medium text-muted text-xs">{title}</h2>
        <p className="font-semibold text-xl tabular-nums tracking-tight">
          {headline}
          {note && <span className="ml-2 font-normal text-muted text-xs tracking-normal">{note}</span>}
        </p>
      </figcaption>
      <svg
        aria-hidden="true"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        className={clsx("mt-2 w-full overflow-visible fill-faint text-[10px]", onPick && "cursor-pointer")}
        onPointerMove={(event) => setPointed(indexAt(event))}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => {
          const index = indexAt(event);
          if (index !== undefined) onPick?.(index);
        }}
      >
        {pointed !== undefined && (
          <rect x={LEFT + pointed * slot} y={TOP} width={slot} height={BOTTOM - TOP} className="fill-subtle" />
        )}
        {[0, most / 2, most].map((value) => (
          <g key={value}>
            <path d={`M${LEFT} ${y(value)}H${WIDTH}`} className="stroke-line" />
            <text x={LEFT - 6} y={y(value) + 3} textAnchor="end">
              {value ? format(value) : 0}
            </text>
          </g>
        ))}
        {series.map((each) => (
          <g key={each.name} className={clsx("fill-none stroke-current", each.colour)}>
            {draw(each)}
          </g>
        ))}
        <text x={LEFT} y={HEIGHT - 4}>
          {times[0]}
        </text>
        <text x={WIDTH} y={HEIGHT - 4} textAnchor="end">
          Now
        </text>
      </svg>
      <p aria-hidden="true" className="mt-1 flex gap-3 whitespace-nowrap text-2xs text-muted tabular-nums">
        {series.map(({ name, colour, shape, values }) => (
          <span key={name} className="flex items-center gap-1.5">
            <span
              className={clsx(
                colour,
                shape === "bars" ? "size-2 rounded-xs bg-current" : "w-3 border-current border-t-2",
                shape === "dashes" && "border-dotted",
              )}
            />
            {name}
            {pointed !== undefined && <span className="font-medium text-ink">{show(values[pointed])}</span>}
          </span>
        ))}
        {pointed !== undefined && <span className="ml-auto truncate">{times[pointed]}</span>}
      </p>
      <div className="sr-only">
        <table>
          <thead>
            <tr>
              <th>From</th>
              {series.map(({ name }) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...times.entries()].map(([index, time]) => (
              <tr key={index}>
                <th scope="row">{time}</th>
                {series.map(({ name, values }) => (
                  <td key={name}>{show(values[index])}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </figure>
  );
}
