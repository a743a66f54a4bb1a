// What wasm-bindgen generates for the two crates, so that types check without a build.

declare module "tpulab-web" {
  type Editor = import("./web/editor/editor.ts").Editor;
  type RunLog = import("./web/run-log.ts").RunLog;
  type Report = import("./element/types.ts").Report;
  type Settings = import("./element/types.ts").Settings;

  export default function initialise(options: {
    module_or_path: Promise<Response>;
  }): Promise<unknown>;

  export class Page {
    constructor(parent: HTMLElement, editor: Editor, log: RunLog);
    document(): { path: string; source: string; settings: Settings };
    openFile(name: string, text: string): void;
    openShared(code: string): void;
    addData(name: string, bytes: Uint8Array): void;
    dataFiles(): { name: string; bytes: Uint8Array }[];
    refuse(sentence: string): void;
  }

  interface Observer {
    edited(source: string): void;
    checked(report: Report): void;
  }

  export class Widget {
    constructor(parent: HTMLElement, editor: Editor, log: RunLog, observer: Observer);
    open(source: string): void;
    configure(settings: Settings, setup: string): void;
    disclose(findings: boolean, fixes: boolean): void;
    check(source: string): Promise<Report>;
    run(source: string): void;
    stop(): void;
    clearOutput(): void;
    free(): void;
  }
}

declare module "tpulab-worker" {
  export default function initialise(options: {
    module_or_path: WebAssembly.Module;
  }): Promise<unknown>;
  export function answer(request: unknown, port: MessagePort): Promise<void>;
}
