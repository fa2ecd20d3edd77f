// Brings a report to life.
import { hydrate } from "../main.js";
import { Listings } from "./listings.js";

hydrate(document.body, new AbortController().signal);
for (const node of document.querySelectorAll(".pl-listings")) new Listings(node);
