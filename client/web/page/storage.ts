// The browser's storage, which the person may have turned off. Nothing is then stored, and the page still works.

type Area = "localStorage" | "sessionStorage";

/** Returns "" if nothing is stored. */
export function load(area: Area, key: string): string {
  try {
    return window[area].getItem(`drover.${key}`) ?? "";
  } catch {
    return "";
  }
}

/** Storing "" removes the key. */
export function store(area: Area, key: string, value: string): void {
  try {
    if (value === "") window[area].removeItem(`drover.${key}`);
    else window[area].setItem(`drover.${key}`, value);
  } catch {
    // storage is turned off, or full
  }
}
