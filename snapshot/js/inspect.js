const inspectMethods = {};
