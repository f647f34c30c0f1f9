import { HttpTransport } from "./api/http";
import { mount } from "./mount";

mount(new HttpTransport());
