const js = require('@eslint/js');

module.exports = [
  { ignores: ['**/target/'] },
  js.configs.recommended,
  { languageOptions: { globals: { WebAssembly: 'readonly' } } },
];
