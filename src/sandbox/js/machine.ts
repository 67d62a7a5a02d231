import { readFileSync } from "node:fs";
import load from "@jitl/quickjs-wasmfile-release-sync/emscripten-module";
import { fromRoot } from "../../root";

/*
 * QuickJS in WebAssembly, whose whole state is its memory: copying an image back makes a call both clean and warm, and
 * nothing needs freeing. This leans on the layout of the pinned build: static data, a stack of 5 MiB, then the heap.
 */

const PAGE = 65_536;
const SYSTEM_PAGE = 4096;
const FIRST_BYTES = 16 * 2 ** 20;
const STACK_BYTES = 5 * 2 ** 20;
/** What QuickJS may use of it. The thread's own stack has to be many times larger. */
const USABLE_STACK_BYTES = 4 * 2 ** 20;

/** The address of a value in the machine. */
export type Pointer = number;

/** The machine's state between two calls. It can be restored in any machine. */
export interface Image {
  data: Uint8Array;
  heap: Uint8Array;
}

export interface Hooks {
  /** What the guest's one function does. */
  answer(request: string): string;
  /** Asked now and then while code runs. */
  mustStop(): boolean;
}

type Entry =
  | "Call"
  | "Eval"
  | "ExecutePendingJob"
  | "FreeCString"
  | "GetProp"
  | "GetString"
  | "IsJobPending"
  | "NewContext"
  | "NewFunction"
  | "NewRuntime"
  | "NewString"
  | "ResolveException"
  | "RuntimeEnableInterruptHandler"
  | "RuntimeSetMaxStackSize";
/** The library's wrappers are left out: they keep state of their own, which an image would not hold. */
type Exports = Record<`_QTS_${Entry}` | "_malloc" | "_free", (...args: number[]) => number>;

const compiled = new WebAssembly.Module(readFileSync(fromRoot("dist/quickjs.wasm")));

function halfAPageFrom(address: number, bytes: Uint8Array): Uint8Array {
  const offset = (address + SYSTEM_PAGE / 2) % SYSTEM_PAGE;
  const size = offset + bytes.length;
  // A resizable buffer begins at a page, as the machine's memory does.
  const copy = new Uint8Array(new ArrayBuffer(size, { maxByteLength: size }), offset, bytes.length);
  copy.set(bytes);
  return copy;
}

/** For an image that is restored often. That takes 3 to 50 µs on some processors, by where in a page each end lies. */
export function aligned({ data, heap }: Image): Image {
  return { data: halfAPageFrom(0, data), heap: halfAPageFrom(data.length + STACK_BYTES, heap) };
}

/** The guest threw `value`. */
export class Thrown {
  constructor(readonly value: Pointer) {}
}

export class Machine {
  /** The memory may not grow past this. */
  limit = FIRST_BYTES;
  /** It was refused memory since the last restore. */
  exhausted = false;
  readonly hostFunction: Pointer;
  readonly blank: Image;
  private view: Buffer;
  private readonly dataEnd: number;
  /** Where the allocator keeps the address of the heap's end. */
  private readonly endAt: number;
  private readonly runtime: number;
  private readonly context: number;
  private readonly scratch: number;

  static async create(hooks: Hooks): Promise<Machine> {
    const wasmMemory = new WebAssembly.Memory({ initial: FIRST_BYTES / PAGE, maximum: 2 ** 31 / PAGE });
    const module = await load({
      wasmMemory,
      instantiateWasm(imports, done) {
        const instance = new WebAssembly.Instance(compiled, imports);
        done(instance);
        return instance.exports;
      },
    });
    const machine = new Machine(module as unknown as Exports, wasmMemory);
    Object.assign(module, {
      callbacks: {
        callFunction: (_asyncify: unknown, _context: number, _self: number, _count: number, argv: number) =>
          machine.newString(hooks.answer(machine.readString(argv))),
        shouldInterrupt: () => Number(hooks.mustStop()),
        freeHostRef: () => undefined,
      },
    });
    return machine;
  }

  private constructor(
    private readonly exports: Exports,
    private readonly memory: WebAssembly.Memory,
  ) {
    this.view = Buffer.from(memory.buffer);
    // QuickJS's own memory limit does not hold in this build.
    const grow = memory.grow.bind(memory);
    memory.grow = (pages) => {
      this.exhausted = this.view.length + pages * PAGE > this.limit;
      if (this.exhausted) throw new RangeError("Out of memory.");
      const before = grow(pages);
      this.view = Buffer.from(memory.buffer);
      return before;
    };

    this.scratch = exports._malloc(16);
    this.dataEnd = (this.scratch & ~15) - STACK_BYTES;
    // Of the words that a larger heap changes, the one with the highest address in it marks the heap's end.
    const words = new Uint32Array(memory.buffer, 0, this.dataEnd / 4);
    const before = words.slice();
    const probe = exports._malloc(PAGE);
    const changed = words.filter((word, i) => word !== before[i] && word < FIRST_BYTES);
    this.endAt = words.lastIndexOf(Math.max(...changed)) * 4;
    exports._free(probe);

    this.runtime = this.exports._QTS_NewRuntime();
    this.exports._QTS_RuntimeSetMaxStackSize(this.runtime, USABLE_STACK_BYTES);
    this.exports._QTS_RuntimeEnableInterruptHandler(this.runtime);
    this.context = this.exports._QTS_NewContext(this.runtime, 0);
    this.hostFunction = this.exports._QTS_NewFunction(this.context, this.write("host"), 1, 0, 1);
    this.blank = this.save() as Image;
  }

  get bytes(): number {
    return this.view.length;
  }

  /** Gives nothing if the heap is larger than `most`, or would not fit a new machine. */
  save(most = FIRST_BYTES): Image | undefined {
    const end = this.view.readUInt32LE(this.endAt);
    if (end > Math.min(FIRST_BYTES, this.dataEnd + STACK_BYTES + most)) return undefined;
    const all = new Uint8Array(this.memory.buffer);
    return { data: all.slice(0, this.dataEnd), heap: all.slice(this.dataEnd + STACK_BYTES, end) };
  }

  restore({ data, heap }: Image): void {
    this.view.set(data, 0);
    this.view.set(heap, this.dataEnd + STACK_BYTES);
    this.exhausted = false;
  }

  evaluate(source: string, fileName: string): Pointer {
    const text = this.write(source);
    const value = this.exports._QTS_Eval(this.context, text, Buffer.byteLength(source), this.write(fileName), 0, 0);
    this.exports._free(text);
    return this.unlessThrown(value);
  }

  call(callee: Pointer, ...args: Pointer[]): Pointer {
    for (const [i, pointer] of args.entries()) this.view.writeUInt32LE(pointer, this.scratch + i * 4);
    return this.unlessThrown(this.exports._QTS_Call(this.context, callee, callee, args.length, this.scratch));
  }

  /** Runs the callbacks of settled promises until there is none. */
  drain(): void {
    if (this.exports._QTS_IsJobPending(this.runtime))
      this.exports._QTS_ExecutePendingJob(this.runtime, -1, this.scratch);
  }

  member(object: Pointer, name: string): Pointer {
    return this.exports._QTS_GetProp(this.context, object, this.newString(name));
  }

  /** `text` must hold no NUL, which JSON never does. */
  newString(text: string): Pointer {
    const bytes = this.write(text);
    const value = this.exports._QTS_NewString(this.context, bytes);
    this.exports._free(bytes);
    return value;
  }

  readString(value: Pointer): string {
    const at = this.held(this.exports._QTS_GetString(this.context, value));
    const text = this.view.toString("utf8", at, this.view.indexOf(0, at));
    this.exports._QTS_FreeCString(this.context, at);
    return text;
  }

  private write(text: string): number {
    const at = this.held(this.exports._malloc(Buffer.byteLength(text) + 1));
    this.view[at + this.view.write(text, at)] = 0;
    return at;
  }

  private held(address: number): number {
    if (address === 0) throw new RangeError("Out of memory.");
    return address;
  }

  private unlessThrown(value: Pointer): Pointer {
    const thrown = this.exports._QTS_ResolveException(this.context, this.held(value));
    if (thrown) throw new Thrown(thrown);
    return value;
  }
}
