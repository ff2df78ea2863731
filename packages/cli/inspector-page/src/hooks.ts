import { useLayoutEffect, useState } from "preact/hooks";

export type Theme = "light" | "dark";

export const PREFERS_DARK = "(prefers-color-scheme: dark)";

/** The system's theme, until the reader picks the other. */
export function useTheme(): [Theme, () => void] {
  const [query] = useState(() => matchMedia(PREFERS_DARK));
  const [isDark, setDark] = useState(query.matches);
  useLayoutEffect(() => {
    const follow = (): void => setDark(query.matches);
    query.addEventListener("change", follow);
    return () => query.removeEventListener("change", follow);
  }, [query]);

  const theme = isDark ? "dark" : "light";
  // During the render, since the charts read the theme's colours in their own effects.
  document.documentElement.dataset.theme = theme;
  return [theme, () => setDark(!isDark)];
}

/** Single keys that work anywhere but in a text field. */
export function useHotkeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches("input[type=search], input[type=number], select");
      // Many layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
      const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
      const action = actions[event.key];
      if (!action || isTyping || isShortcut) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
