console.log('Reelpipe');
