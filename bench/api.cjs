// A whole program that uses the API: runs the configuration that it is given as JSON.
require('../dist')
  .run(JSON.parse(process.argv[2]))
  .then(({ files }) => {
    for (const { error } of files) if (error) throw new Error(error);
  });
