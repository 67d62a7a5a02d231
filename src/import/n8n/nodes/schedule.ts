import { uniq } from "lodash-es";
import type { Value, ValueObject } from "../../../value/value";
import { fixed } from "../parameter";
import { listOf, objectOf, refuse } from "../workflow";

/** n8n counts from the last run where a pattern cannot say how often. */
function every(value: Value | undefined, usual: number, within: number, unit: string): string {
  const count = fixed(value, usual);
  if (!(count >= 1) || within % count !== 0) refuse(`It runs every ${count} ${unit}, which no cron pattern says.`);
  return count === 1 ? "*" : `*/${count}`;
}

function patternOf(rule: ValueObject): string {
  const field: string = fixed(rule.field, "days");
  if (field === "cronExpression") return fixed<string>(rule.expression, "").trim();
  if (field === "seconds") return `*/${fixed(rule.secondsInterval, 30)} * * * * *`;
  if (field === "minutes") return `${every(rule.minutesInterval, 5, 60, field)} * * * *`;
  const minute = fixed(rule.triggerAtMinute, 0);
  if (field === "hours") return `${minute} ${every(rule.hoursInterval, 1, 24, field)} * * *`;
  const time = `${minute} ${fixed(rule.triggerAtHour, 0)}`;
  if (field === "months")
    return `${time} ${fixed(rule.triggerAtDayOfMonth, 1)} ${every(rule.monthsInterval, 1, 12, field)} *`;
  if (field !== "weeks") return `${time} ${every(rule.daysInterval, 1, 1, "days")} * *`;
  const days = listOf(rule.triggerAtDay ?? [0]).map((day) => fixed(day, 0));
  return `${time} ${every(rule.weeksInterval, 1, 1, field)} * ${days.join(",") || "*"}`;
}

/** One cron pattern for all of a Schedule Trigger's rules. */
export function cronOf({ rule }: ValueObject): string {
  const patterns = uniq(listOf(objectOf(rule).interval ?? [{}]).map((each) => patternOf(objectOf(each))));
  const rows = patterns.map((pattern) => pattern.split(/\s+/));
  const columns = (rows[0] ?? []).map((_, i) => uniq(rows.map((row) => row[i])));
  const differing = columns.filter(({ length }) => length > 1);
  const fits = differing.length <= 1 && differing.flat().every((value) => /^[\d,]+$/.test(value ?? ""));
  if (!fits || rows.some(({ length }) => length !== columns.length))
    refuse("Its rules need more than one cron pattern.");
  return columns.map((values) => values.join(",")).join(" ");
}
