/** Tells its listeners that something has changed. */
export class Signal {
  private readonly listeners = new Set<() => void>();

  /** Returns what stops the listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  raise(): void {
    for (const listener of [...this.listeners]) listener();
  }
}
