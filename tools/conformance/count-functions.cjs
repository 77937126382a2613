// A plugin that prints, as JSON, how many functions a compile met and how many it set aside.
module.exports = {
  name: 'count-functions',
  apply({ hooks }) {
    hooks.afterFile.tap('count-functions', ({ functions, setAside = [] }) =>
      console.log(
        JSON.stringify({ functions: functions.length + setAside.length, setAside: setAside.length }),
      ),
    );
  },
};
