// What the type checker cannot work out about the pages' scripts.

interface WindowEventMap {
  redrawn: CustomEvent<Record<string, unknown>>;
}

// The events that are listened for on the whole page all come from an element, often a form's.
declare function addEventListener<K extends keyof WindowEventMap>(
  type: K,
  listener: (event: WindowEventMap[K] & { target: HTMLInputElement }) => unknown,
): void;

// What a selector finds is decided by the templates.
interface Element {
  closest(selector: string): any;
}
