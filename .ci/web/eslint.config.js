import js from "@eslint/js";

// The type check finds undefined names, and knows which ones a browser and Node.js each provide.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
