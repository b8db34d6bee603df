import { layOut, type LayoutRequest } from "./layout";

self.addEventListener("message", (event: MessageEvent<LayoutRequest>) => self.postMessage(layOut(event.data)));
