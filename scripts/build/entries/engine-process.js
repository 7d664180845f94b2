import("./engine-main.cjs");
