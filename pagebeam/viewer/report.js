// The browser knows the languages' names.

const languageNames = new Intl.DisplayNames("en", { type: "language" });
for (const name of document.querySelectorAll("[data-language]")) name.textContent = languageNames.of(name.dataset.language);
