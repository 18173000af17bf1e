const paths = {
  check: "M4 12.5l5 5L20 6.5",
  cross: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  arrow: "M5 12h14M13 6l6 6-6 6",
  back: "M15 5l-7 7 7 7",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14zM16 16l4.5 4.5",
  alert: "M12 3.5l9.5 16.5h-19zM12 10v4.5M12 17.2v.1",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5.5M12 7.7v.1",
  lock: "M5.5 10.5h13v10h-13zM8.5 10.5V7.5a3.5 3.5 0 017 0v3",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 3v18M12 8.5l4.5-4M12 13.5l7.5-6.5M12 18.5l8.8-7.7",
  prompt: "M6 3.5h8l4 4v13H6zM9 12h6M9 16h4",
  run: "M4 19.5h16M5 15l4.5-5 3.5 3 6-7.5",
  feedback: "M4 5h16v11.5h-9L7 20v-3.5H4z",
  rollout: "M12 20v-7L6 6M12 13l6-7M5.5 10V5.5H10M14 5.5h4.5V10",
};

export type IconName = keyof typeof paths;

/** Decoration: give the words beside it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
