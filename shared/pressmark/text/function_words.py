"""Stop words. The lists hold function words only: "computer", "state" and "research" are subjects."""

STOP_WORDS = {
    "en": """a about above across after again against all almost along already also although always am among
        amongst an and another any are aren't around as at be because been before being below between both
        but by can can't cannot could did didn't do does doesn't doing don't during each either else etc
        even ever every few for from had has have having he her here hers herself him himself his how
        however i i'm if in into is isn't it its itself just let many may me might more most much must my
        neither no nor not now of off often on once only onto or other others our ours out over own per
        rather same shall she should since so some such than that the their theirs them themselves then
        there thereby therefore these they this those though through throughout thus to too toward towards
        under until up upon us versus very via vs was we we'll we're we've were what when where whereas
        whether which while who whom whose why will with within without won't would yet you you'll you're
        you've your yours yourself""",
    "de": """ab aber alle allem allen aller alles als also am an andere anderen anderer anhand ans auch auf
        aus bei beim bereits bin bis bzw da dabei dadurch dafür daher damit dann darauf darin darüber das
        dass dazu dein deine dem den denen denn der deren des dessen dich die dies diese diesem diesen
        dieser dieses dir doch dort du durch ein eine einem einen einer eines einige er es etc etwa etwas
        für gegen hat hatte haben hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer ihres im immer in ins
        ist jede jedem jeden jeder jedes jedoch kann kein keine können man mehr mein meine mich mir mit
        mittels muss müssen nach neben nicht noch nun nur ob oder ohne schon sehr sein seine seinem seinen
        seiner seines seit sich sie sind so soll sollen sondern sowie sowohl über um und uns unser unsere
        unter usw viele vom von vor war waren warum was welche welchem welchen welcher welches wenn wer
        werden wie wir wird wo wurde wurden während zu zum zur zwischen""",
    "fr": """à afin ainsi après au aussi autre autres aux avant avec avoir ce ceci cela celle celles celui
        ces cet cette ceux chaque chez comme comment contre dans de depuis des donc dont du elle elles en
        entre est et étaient était être il ils je jusqu la le les leur leurs lorsqu lorsque lui ma mais me
        même mes moi mon ne ni nos notre nous on ont ou où par parmi pas pendant peut plus pour pourquoi qu
        quand que quel quelle quelles quelques quels qui quoi sa sans se selon ses si son sont sous sur ta
        te tes toi ton tous tout toute toutes très tu un une vers vos votre vous y""",
    "es": """a al algunas algunos ante antes aunque cada como cómo con contra cual cuál cuales cuando de del
        desde donde dónde durante el él ella ellas ellos en entre es esa esas ese eso esos esta está están
        estas este esto estos fue ha hacia han hasta hay la las le les lo los más me mi mis muy ni no nos
        nuestra nuestro o otra otras otro otros para pero por porque puede que qué quien quién se según ser
        si sí sido sin sino sobre son su sus también te tiene toda todas todo todos tras tu tus un una unas
        unos y ya yo""",
    "el": """αλλά αν από αυτά αυτές αυτή αυτό αυτοί αυτός αυτού αυτών για γιατί δε δεν είναι ένα έναν ένας
        ενός ενώ επί έχει έχουν έως η ήταν θα κάθε καθώς και κατά κι μας με μέσα μέσω μετά μεταξύ μη μην μια
        μιας μου να ο οι όλα όλες όλοι όμως οποία οποίες οποίο οποίος όπου όπως όταν ότι παρά περί πιο που
        πριν προς πώς σας σε σου στα στη στην στις στο στον στους τα τη την της τι τις το τον του τους των
        υπό χωρίς ως""",
    "it": """a ad agli ai al all alla alle allo anche che chi ci come con cui da dagli dai dal dall dalla
        dalle degli dei del dell della delle dello di dopo dove e è ed essere fra gli ha hanno i il in io la
        le lo loro ma mi ne negli nei nel nell nella nelle nello noi non o ogni per perché più quale quali
        quando quella quello questa queste questi questo se senza si sia sono su sua sue sugli sui sul sull
        sulla sulle suo suoi tra tutte tutti tutto un una uno verso""",
    "nl": """aan al alle als bij daar dan dat de den der deze die dit door dus een en er geen haar heeft
        hebben hem het hier hij hoe hun ik in is je jij kan kunnen maar meer men met mijn na naar niet nog
        of om onder ons onze ook op over te tegen ten ter tot tussen uit uw van veel voor waar waarom was
        wat we wel welke werd wie wij worden wordt zal ze zich zij zijn zo zonder zou""",
    "pt": """a à ao aos as às até cada com como contra da das de desde do dos e é ela elas ele eles em entre
        essa esse esta está este eu foi há isso isto já mais mas me meu minha muito na não nas nem no nos
        nós num numa o onde os ou para pela pelas pelo pelos por porque qual quando que quem são se sem ser
        seu seus sob sobre sua suas também tem toda todas todo todos um uma umas uns""",
    "ca": """a al als amb aquest aquesta com de del dels el els en entre és i la les més no o pel per però
        que què sense seu seva sobre un una""",
    "da": """af at de den der det du eller en er et for fra han har hun hvad hvordan i ikke jeg kan med
        mellem men og om på sig som til var ved vi""",
    "no": """at av de den det du eller en er et for fra han har hun hva hvordan i ikke jeg kan med mellom
        men og om på seg som til var ved vi å""",
    "sv": """att av de den det du eller en ett från för han har hon hur i inte jag kan med mellan men och om
        på sig som till vad var vi vid är""",
    "fi": """ei että he hän ja joka jotka kanssa kuin kun miten mitä mutta myös ne oli on ovat se sekä tai
        tämä""",
    "pl": "ale czy dla do i jak jako jest lub między na nie od oraz po przez przy się są to w we z za ze że",
    "ru": """а без в во для до его её же за и из или их к как между на не но о об от по под при с со у что
        это""",
}

LINKS = {
    "en": "of the",
    "de": "der des",
    "fr": "d' de des du l' la",
    "es": "de del la las los",
    "el": "της του των",
    "it": "d' degli dei del dell' della delle dello di l'",
    "nl": "de het van",
    "pt": "da das de do dos",
    "ca": "d' de del dels l' la",
}
"""The stop words that a biword may hold, as in "philosophy of mind"."""

ACRONYMS = ("AI", "ALS", "DOS", "EU", "IT", "MIT", "OS", "UN", "US", "WHO")
"""In capitals these are words, even in a language where they spell a stop word."""
