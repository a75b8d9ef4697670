// Where a section's own script.js adds to the widget, which itself knows nothing of the lesson.

export const extensions = {
  /**
   * For `data-action`: the settings that a button or link changes, given its `data-` attributes.
   * @type {Record<string, (widget: Widget, data: Record<string, any>) => State>}
   */
  changes: {},
  /**
   * For `data-action`: whatever else a button does.
   * @type {Record<string, (widget: Widget, button: HTMLElement) => unknown>}
   */
  effects: {},
  /**
   * For a plot's `pick`: what a click on it does.
   * @type {Record<string, (widget: Widget, plot: Plot, event: PointerEvent) => unknown>}
   */
  picks: {},
  /**
   * Each is called whenever a part has shown a frame. `fresh` says that it is another frame than last time.
   * @type {((part: Part, frame: Frame, fresh: boolean) => unknown)[]}
   */
  afterShow: [],
  /**
   * By a part's name: what to set up when it first shows a frame.
   * @type {Record<string, (part: Part) => unknown>}
   */
  setUp: {},
  /**
   * Each gives further flags for a state.
   * @type {((config: Config, state: State) => string[])[]}
   */
  flags: [],
  /**
   * Each is called before the parts show their frames, and gives the keys of any further blocks that it needs.
   * @type {((widget: Widget) => string[])[]}
   */
  beforeParts: [],
};
