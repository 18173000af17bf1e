import "./styles/index.css";
import { render } from "preact";
import { App } from "./shell/app.js";

render(<App />, document.getElementById("root") as HTMLElement);
