import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { readStored, writeStored } from "../lib/stored.js";
import { Icon } from "../ui/icon.js";

interface FrameProps {
  readonly navigation?: ComponentChildren;
  readonly tools?: ComponentChildren;
  readonly children: ComponentChildren;
}

export const focusContent = () => document.querySelector("main")?.focus({ preventScroll: true });

/** What the dashboard and the report have around their content. */
export function Frame({ navigation, tools, children }: FrameProps) {
  return (
    <>
      <header class="top">
        <div class="top-inner">
          {navigation && (
            <button type="button" class="button skip" onClick={focusContent}>
              Skip to the content
            </button>
          )}
          <span class="brand">
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <rect width="24" height="24" rx="6" />
              <path d="M5 15h14v3H5zM7 13l11-7-2.5 7z" />
            </svg>
            Whetstone
          </span>
          {navigation}
          <div class="row tools">
            {tools}
            <ThemeSwitch />
          </div>
        </div>
      </header>
      <main tabIndex={-1}>{children}</main>
    </>
  );
}

/** The system's theme holds until the other is chosen, and again once that is undone. */
function ThemeSwitch() {
  const [theme, setTheme] = useState(() => readStored("localStorage", "theme"));
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme ?? "system";
    writeStored("localStorage", "theme", theme);
  }, [theme]);
  function toggle(): void {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (theme ?? system) === "dark" ? "light" : "dark";
    setTheme(next === system ? undefined : next);
  }
  const label = "Switch between light and dark";
  return (
    <button type="button" class="button quiet" aria-label={label} title={label} onClick={toggle}>
      <Icon name="theme" />
    </button>
  );
}
