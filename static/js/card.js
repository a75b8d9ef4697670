// Starts a card inside a Panel component (app/cards.py).
import { Lab } from "./lab.js";
import { implied } from "./state.js";

export default {
  render({ model, el }) {
    const { markup, config: json, blocks, values } = JSON.parse(model.start);
    const config = JSON.parse(json);
    el.innerHTML = markup;
    const open = [...new Set([...values.open, ...implied(config, values).open])];
    new Lab(el.querySelector(".nudgelab"), config, blocks, { ...values, open }).connection.attach(model);
  },
};
