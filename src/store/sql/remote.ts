/** A part whose methods are handed to `call`, but for those in `local`. */
export function remote<Part extends object>(
  call: (method: string, args: unknown[]) => unknown,
  local: Partial<Part> = {},
): Part {
  return new Proxy(local, {
    get: (own, method: string) => own[method as keyof Part] ?? ((...args: unknown[]) => call(method, args)),
  }) as Part;
}
