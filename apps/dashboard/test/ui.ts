import type { Page } from "playwright-core";

/** What a person does on a page. */
export function uiOf(page: Page) {
  const dialog = page.getByRole("dialog");
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  return {
    page,
    dialog,
    button,
    press: (name: string) => button(name).first().click(),
    link: (name: string) => page.getByRole("link", { name, exact: true }).first().click(),
    see: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    field: (label: string) => page.getByLabel(label, { exact: true }),
    confirm: (name: string) => dialog.getByRole("button", { name, exact: true }).click(),
    async signIn(key: string) {
      await page.getByLabel("Key").fill(key);
      await page.keyboard.press("Enter");
      await button("Sign out").waitFor();
    },
  };
}
