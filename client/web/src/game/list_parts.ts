/** Gathers a list that the server sends in parts. */
export class ListParts<T> {
  private items: T[] = [];

  /** Returns the list once it is whole. A list that lacks a part is never returned. */
  add(part: T[], { skip, total }: { skip: number; total: number }): T[] | undefined {
    if (!skip) this.items = [];
    if (skip !== this.items.length) return undefined;
    this.items = this.items.concat(part);
    return this.items.length >= total ? this.items : undefined;
  }
}
