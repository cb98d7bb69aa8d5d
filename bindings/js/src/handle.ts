import { P2Error } from "./call.js";

/** A world's address, shared by the world and its parts. */
export class Handle {
  constructor(private address: number) {}

  get isOpen(): boolean {
    return this.address !== 0;
  }

  get world(): number {
    if (!this.isOpen) throw new P2Error("null", "the world has been destroyed");
    return this.address;
  }

  close(): void {
    this.address = 0;
  }
}

/** One topic's calls on a world. */
export abstract class Part {
  /** @internal */
  constructor(private readonly handle: Handle) {}

  /** @internal */
  protected get world(): number {
    return this.handle.world;
  }
}
