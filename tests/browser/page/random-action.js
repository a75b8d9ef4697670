// Does some things, each chosen by two random numbers. Reports a loss of work with no Undo, or a fixed control moved.
async (actions) => {
  async function act([which, how, kind]) {
    const skip = `[data-share] *, [data-notice] *, [data-undo] [data-close], [data-hand-in] *, [data-action=picture],
    [data-download] *, [data-section=study] *, [data-setting=first_nudges], a:not([data-action])`;
    const usable = [...document.querySelectorAll("input, select, button:enabled, a, summary, [data-pick]")].filter(
      (each) => each.checkVisibility({ visibilityProperty: true }) && !each.matches(skip),
    );
    const control = usable[Math.floor(which * usable.length)];
    const before = nudgelab.state;
    const fire = (...types) => types.map((type) => control.dispatchEvent(new Event(type, { bubbles: true })));
    if (kind === "back" || kind === "forward") {
      if (
        navigation[kind === "back" ? "canGoBack" : "canGoForward"] &&
        navigation.entries()[navigation.currentEntry.index + (kind === "back" ? -1 : 1)].sameDocument
      ) {
        await new Promise((resolve) => {
          addEventListener("popstate", resolve, { once: true });
          history[kind]();
        });
      }
    } else if (control.matches("select")) {
      control.selectedIndex = Math.floor(how * control.length);
      fire("input", "change");
    } else if (control.type === "range") {
      control.value = +control.min + how * (control.max - control.min);
      fire("input", "change");
    } else if (control.type === "number") {
      control.value = Math.floor(Math.min(control.max, 3000) ** (1.1 * how)) - 2;
      fire("input");
      if (nudgelab.state !== before) return "a half-typed number was applied";
      if (kind !== "twice") fire("change");
    } else {
      const { left, top, width, height } = control.getBoundingClientRect();
      const click = (detail) =>
        control.dispatchEvent(
          new PointerEvent("click", {
            bubbles: true,
            cancelable: true,
            detail,
            clientX: left + how * width,
            clientY: top + height / 2,
          }),
        );
      click(1);
      const once = nudgelab.state;
      if (kind === "twice" && control.isConnected && control.matches("button:not([data-repeats]), a, [data-pick]"))
        click(2);
      if (nudgelab.state !== once) return "a double click counted twice";
    }
    const after = nudgelab.state;
    const moved = before.hide.filter((name) => before[name] !== null && String(before[name]) !== String(after[name]));
    if (moved.length) return `${control.outerHTML} moved the fixed ${moved}`;
    const lost = ["own", "rolls", "choices", "guesses"].filter((name) =>
      [...before[name]].some((entry, place) => entry !== "_" && entry !== after[name][place]),
    );
    if (
      lost.length &&
      (["back", "forward"].includes(kind) || !document.querySelector("[data-undo]").checkVisibility())
    ) {
      return `${kind} on ${control.outerHTML} lost ${lost}`;
    }
  }
  for (const action of actions) {
    const fault = await act(action);
    if (fault) return fault;
    await scheduler.yield(); // as between real events
  }
};
