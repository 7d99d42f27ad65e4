name: ensemble # combine the direct and the translate-test answer
